id: page-marketplace
apiVersion: 1
description: The Marketplace page.
main: index.ts
uses: [marketplace-browser]
optional: [mcp]
contributes:
  pages:
    - { name: marketplace, title: Marketplace, icon: library, order: 10 }
