apiVersion: backstage.io/v1alpha1
kind: System
metadata: {name: shop, title: The shop, description: Sells things}
spec: {owner: group:default/payments, domain: retail}
---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: cart
  namespace: default
  description: Keeps baskets
  tags: [java]
  labels: {tier: "1"}
  annotations: {backstage.io/source-location: "url:https://git.example/acme/shop/tree/main/src/"}
spec:
  type: service
  lifecycle: production
  owner: payments
  system: shop
  providesApis: [baskets]
  dependsOn: ["resource:orders"]
---
apiVersion: backstage.io/v1alpha1
kind: API
metadata: {name: baskets}
spec: {type: openapi, lifecycle: production, owner: payments, system: shop, definition: none}
