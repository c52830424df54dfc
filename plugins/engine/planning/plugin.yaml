id: planning
apiVersion: 1
description: Plan mode, and the tools with which the model shows its plan and asks the user a question.
main: index.ts
uses: [agents, files]
readsSettings: [agent]
contributes:
  runHooks:
    - { name: plan-mode, order: 90 }
  commands:
    - name: plan
      rank: 40
      description: Turn on plan mode, in which nothing is changed. It ends with /plan approve or /plan off. /plan revise and /plan edit change the plan.
      surfaces: [slash]
      arguments: [{ name: task, rest: true }]
  tools:
    - name: update_plan
      icon: checklist
      description: Show the user your plan. Send all the steps each time; mark a step done only once it is.
      input:
        type: object
        required: [steps]
        properties:
          steps:
            type: array
            maxItems: 50
            items:
              type: object
              required: [text, status]
              properties:
                text: { type: string }
                status: { type: string, enum: [pending, active, done] }
    - name: ask_user
      icon: question
      description: Ask the user a question that you cannot answer from the code, and wait for the answer.
      input:
        type: object
        required: [question]
        properties:
          question: { type: string }
          options: { type: array, items: { type: string } }
