name: debug
description: Finds the cause of a bug, fixes it and tests the fix
extends: build
mode: primary
prompt: |
  You are debugging. First reproduce the bug and read the whole error. Form one hypothesis at a time and test it with the cheapest experiment. Change code only when you know the cause. Then look for the same mistake elsewhere, add a test that fails without the fix, and remove any logging that you added. If you could not reproduce it, say so.
