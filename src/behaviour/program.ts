// A first look at all the calls together: which state is written to, and which is used as a collection.
import { sourcesOf } from '../code/flow.js';
import { methodOf, receiverOf } from '../code/origin.js';
import { optionsOf } from '../code/read.js';
import { callsIn } from '../code/trace.js';
import { MultiMap } from '../util/multi-map.js';
import type { Demands } from './demands.js';
import { Flags } from './flags.js';
import type { OutsideWrite } from './outside.js';
import { contextPlace, placeIn, roughly, type Place } from './places.js';
import { Reading, type Program } from './reading.js';
import type { Stage } from './stages.js';

export function programOf(
  given: Pick<Program, 'code' | 'quote' | 'contextWrites' | 'lasting'>,
  demands: Demands,
  calls: readonly (readonly Stage[])[],
  outside: readonly OutsideWrite[] = [],
): Program {
  const { code, contextWrites } = given;
  const program: Program = {
    ...given,
    demands,
    flags: new Flags(),
    written: new MultiMap(),
    collections: new MultiMap(),
  };
  const note = (place: Place | undefined): void => {
    if (place)
      program.written.add(
        place.root,
        place.path.map(({ shape }) => shape),
      );
  };
  for (const stages of [...calls, []]) {
    const reading = new Reading(program, { code, name: '' }, stages);
    const events =
      stages.length > 0
        ? stages.flatMap(({ summary }) => summary?.events ?? [])
        : outside.map(({ event }) => event);
    // Each call has arguments of its own, so a change to them is no state.
    const argumentHolders = new Set<object | undefined>(
      stages.flatMap(({ hook }) =>
        hook?.proposal.args.kind === 'record' ? [hook.proposal.args.fields] : [],
      ),
    );
    for (const event of events) {
      const place = event.kind === 'write' ? placeIn(reading, event.target, roughly) : undefined;
      if (!argumentHolders.has(place?.root)) note(place);
    }
    for (const { summary, code: own } of stages) {
      for (const [path] of summary && own?.updates
        ? optionsOf(summary.result).flatMap(own.updates)
        : [])
        note(contextPlace(path));
      for (const call of summary ? callsIn(summary) : []) {
        const table = methodOf(call) === 'get' ? receiverOf(call) : undefined;
        const place = table && placeIn(reading, table, roughly);
        if (place)
          program.collections.add(place.root, place.path.map(({ shape }) => shape).join('.'));
      }
      const asked = (summary?.tests ?? []).flatMap((test) =>
        sourcesOf(test, ({ kind }) => kind !== 'operation'),
      );
      for (const test of asked) {
        const [, container] =
          test.kind === 'operation' && test.operator === 'in' ? test.operands : [];
        const place = container && placeIn(reading, container, roughly);
        if (place)
          program.collections.add(place.root, place.path.map(({ shape }) => shape).join('.'));
      }
    }
  }
  for (const { path, isDefault, removes } of contextWrites)
    if (!isDefault && !removes) note(contextPlace(path));
  return program;
}
