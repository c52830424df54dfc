id: planning
apiVersion: 1
description: Lets the model show its plan and ask the user a question.
main: index.ts
contributes:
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
