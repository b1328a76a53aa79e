openapi: 3.0.3
servers:
  - url: https://shop.example/{base}
    variables: {base: {default: api}}
security: [{token: []}]
paths:
  /orders/{id}:
    parameters:
      - {name: id, in: path, required: true, example: "7"}
    get:
      parameters:
        - $ref: "#/components/parameters/day"
        - {name: count, in: query, required: true, schema: {type: integer, minimum: 1, default: 2}}
    post:
      servers: [{url: /other}]
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Order"}
components:
  parameters:
    day: {name: day, in: query, required: true, schema: {type: string, format: date}}
  schemas:
    Order:
      required: [state]
      allOf: [{properties: {note: {type: string, example: soon}}}]
      properties:
        state: {type: string, enum: [new, paid]}
