/** The vertices that the roots lead to, each after all that it leads on to. It keeps its own stack, so a long chain is safe. */
export function postorder<Vertex>(
  roots: Iterable<Vertex>,
  successorsOf: (vertex: Vertex) => readonly Vertex[],
): Vertex[] {
  const order: Vertex[] = [];
  const seen = new Set<Vertex>();
  const stack: { vertex: Vertex; successors: readonly Vertex[]; next: number }[] = [];
  const enter = (vertex: Vertex): void => {
    if (seen.has(vertex)) return;
    seen.add(vertex);
    stack.push({ vertex, successors: successorsOf(vertex), next: 0 });
  };
  for (const root of roots) {
    enter(root);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const successor = top.successors[top.next++];
      if (successor !== undefined) enter(successor);
      else {
        order.push(top.vertex);
        stack.pop();
      }
    }
  }
  return order;
}
