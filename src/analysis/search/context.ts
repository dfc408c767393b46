import type { Atom } from '../logic/atoms.js';
import { casesOf } from '../logic/atoms.js';
import { learn } from '../logic/knowledge.js';
import type { Term } from '../logic/terms.js';
import type { Budget } from './budget.js';
import type { Goal } from './goal.js';
import type { Slice } from './slice.js';
import type { Choice, World } from './state.js';

/** What the transfer functions share while they take one edge. */
export class Context {
  /** The number of the step being taken. */
  position = 0;

  constructor(
    readonly slice: Slice,
    private readonly budget: Budget,
    /** States are being joined, so a coarser answer is better than more cases. */
    readonly joining: boolean,
    readonly hit: (goal: Goal, world: World) => void,
  ) {}

  decide(world: World, choice: Choice): World {
    return { ...world, decisions: [...world.decisions, { ...choice, position: this.position }] };
  }

  /** The ways in which a condition that reads no fact's value can come out as wanted. */
  assume(world: World, condition: Term, wanted = true): World[] {
    const { variables } = condition;
    if (variables.length > 0 && !variables.some((variable) => this.slice.variables.has(variable)))
      return [world];
    return casesOf(world, condition, wanted, (current, atom) => this.assumeAtom(current, atom));
  }

  private assumeAtom(world: World, atom: Atom): World | undefined {
    const { variables } = atom.term;
    if (!variables.every((variable) => this.slice.variables.has(variable))) return world;
    this.budget.spend();
    const knowledge = learn(world.knowledge, atom);
    if (knowledge === undefined) return undefined;
    return knowledge === world.knowledge
      ? world
      : this.decide({ ...world, knowledge }, { kind: 'atom', atom });
  }
}
