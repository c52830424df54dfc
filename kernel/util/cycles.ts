/** Cycles in a directed graph, each as its members in order. Every graph that has a cycle gives at least one. */
export function findCycles<Node>(nodes: Iterable<Node>, edgesOf: (node: Node) => Iterable<Node>): Node[][] {
  const cycles: Node[][] = [];
  const visited = new Set<Node>();
  const visit = (node: Node, path: Node[]): void => {
    if (path.includes(node)) cycles.push(path.slice(path.indexOf(node)));
    else if (!visited.has(node)) {
      visited.add(node);
      for (const next of edgesOf(node)) visit(next, [...path, node]);
    }
  };
  for (const node of nodes) visit(node, []);
  return cycles;
}
