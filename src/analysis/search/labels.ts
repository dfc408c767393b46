import type { Label } from '../../model/effect.js';
import { flatMap } from '../../util/flat-map.js';
import { contains, overlaps, type Variable } from '../logic/terms.js';
import type { Flow } from '../system/graph.js';
import type { Context } from './context.js';
import type { World } from './state.js';

export function spreadLabels(context: Context, world: World, flows: readonly Flow[]): World[] {
  let worlds = [world];
  for (const [index, label] of context.slice.labels.entries()) {
    const open = flows.filter(({ removes }) => !removes?.includes(label));
    worlds = flatMap(worlds, (current) => {
      const carrier = current.carriers[index];
      const carriedBy = ({ to }: Flow): World => ({
        ...current,
        carriers: current.carriers.with(index, to),
      });
      if (carrier === undefined) {
        const sources = open.filter((flow) => introduces(context, flow, label));
        return [
          current,
          ...sources.map((flow) =>
            context.decide(carriedBy(flow), { kind: 'labelled', label, source: flow.source }),
          ),
        ];
      }
      const passedOn = open
        .filter(({ from }) => from.some((source) => overlaps(source, carrier)))
        .map(carriedBy);
      const overwritten = flows.some(({ to, keeps }) => !keeps && contains(to, carrier));
      return overwritten ? passedOn : [current, ...passedOn];
    });
  }
  return worlds;
}

function introduces(context: Context, { adds, stores }: Flow, label: Label): boolean {
  const left = context.slice.goals[0]?.stores;
  return (
    (adds?.includes(label) ?? false) ||
    (stores?.some((store) => left?.get(store)?.has(label)) ?? false)
  );
}

export function carries(
  context: Context,
  world: World,
  label: Label,
  inputs: readonly Variable[],
): boolean {
  const carrier = world.carriers[context.slice.labels.indexOf(label)];
  return carrier !== undefined && inputs.some((input) => overlaps(input, carrier));
}
