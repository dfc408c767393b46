import { presentOptionsOf, stringOf } from '../../../code/read.js';
import { pathOf } from '../../../code/flow.js';
import type { Event } from '../../../code/trace.js';
import type { Value } from '../../../code/value.js';
import type { Kit } from '../../kit/kit.js';
import { option } from '../../kit/options.js';
import { linkTo, TRANSFER } from './agents.js';
import { adkClassOf } from './dialect.js';
import { eventsOf } from './state.js';
import { lineageOf, treeOf, type Unit } from './units.js';

function targetOf(event: Event): Value | undefined {
  if (event.kind === 'call')
    return adkClassOf(event.call) === 'EventActions' ? option(event.call, TRANSFER) : undefined;
  const isTransfer = event.kind === 'write' && pathOf(event.target).path.at(-1) === TRANSFER;
  return isTransfer ? event.value : undefined;
}

/** A tool or callback that sets `actions.transfer_to_agent` may name any agent of the tree, whatever the model is offered. */
export function readCodedTransfers(kit: Kit, unit: Unit): void {
  const { agent } = unit;
  for (const event of eventsOf(kit, unit)) {
    for (const value of presentOptionsOf(targetOf(event))) {
      const name = stringOf(value);
      const target = [...treeOf(lineageOf(unit).at(-1) ?? unit)].find(
        (other) => other.agent.name === name,
      );
      if (!target) {
        agent.gaps.handoffs.push(
          name === undefined
            ? kit.unread('the target of a transfer', value, event.span)
            : kit.gap(event.span, `${name}, which ${agent.name} transfers to, was not found`),
        );
      } else if (target !== unit && agent.handoffs.every((link) => link.agent !== target.agent))
        agent.handoffs.push(linkTo(target, event.span));
    }
  }
}
