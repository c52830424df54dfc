id: pages
apiVersion: 1
description: Connects the pages to the front end that shows them.
main: index.ts
scope: host
provides: [pages]
uses: [commands]
optional: [live-reload]
points:
  pages: { description: A page for managing SleepyCode, schema: ../../../schemas/page.schema.json, code: true }
