import { argumentOf, itemsOf, stringOf } from '../../../code/read.js';
import type { Value } from '../../../code/value.js';
import type { Span } from '../../../model/span.js';
import { adkClassOf, adkSymbol } from './dialect.js';
import { DEFAULT_ROUTE, routeName } from './graph-nodes.js';

/** An edge as it is written, between the values that stand for its nodes. */
export interface WrittenEdge {
  readonly from: Value;
  readonly to: Value;
  readonly label?: string;
  readonly span: Span;
}

export function isStart(value: Value): boolean {
  return stringOf(value) === 'START' || adkSymbol(value) === 'START';
}

function labelOf(route: Value | undefined): string | undefined {
  return adkSymbol(route) === 'DEFAULT_ROUTE' ? DEFAULT_ROUTE : route && routeName(route);
}

/** A tuple fans out. */
function membersOf(value: Value): Value[] {
  return value.kind === 'list' ? value.items.map((item) => item.value) : [value];
}

/** The nodes of one link of a chain. In a dict, each comes with its route. */
function endsOf(link: Value): Omit<WrittenEdge, 'from' | 'span'>[] | undefined {
  if (link.kind !== 'record' || link.instanceOf) return membersOf(link).map((to) => ({ to }));
  const routes = [
    ...[...link.fields].map(([label, { value }]) => ({ label, value })),
    ...link.rest.map(({ key, value }) => ({ label: labelOf(key), value })),
  ];
  if (routes.some(({ label }) => label === undefined)) return undefined;
  return routes.flatMap(({ label, value }) => membersOf(value).map((to) => ({ to, label })));
}

/** The edges of one item of `edges=`: an `Edge`, or a chain. Nothing, if it cannot be read. */
export function edgesIn(item: Value): WrittenEdge[] | undefined {
  if (item.kind === 'call' && adkClassOf(item) === 'Edge') {
    const [from, to, route] = ['from_node', 'to_node', 'route'].map((name, index) =>
      argumentOf(item, index, name),
    );
    const labels = route ? membersOf(route).map(labelOf) : [undefined];
    const isRead = from && to && !(route && labels.includes(undefined));
    return isRead ? labels.map((label) => ({ from, to, label, span: item.span })) : undefined;
  }
  const links = itemsOf(item);
  const ends = links.map(({ value, spread }) => (spread ? undefined : endsOf(value)));
  if (ends.includes(undefined)) return undefined;
  return links.flatMap(({ span }, index) =>
    (ends[index - 1] ?? []).flatMap(({ to: from }) =>
      (ends[index] ?? []).map((end) => ({ ...end, from, span })),
    ),
  );
}
