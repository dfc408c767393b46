// How a framework's loader says what runs for a call. What any of it gates is decided elsewhere in this folder.
import type { Role, Roles } from '../code/flow.js';
import type { Summary, WriteEvent } from '../code/trace.js';
import type { CallValue, FunctionValue, ParameterValue, Slot, Value } from '../code/value.js';
import type { Gap, Span } from '../model/span.js';
import type { IsAnswer } from './answers.js';

/** The call that a hook is asked about. */
export interface Proposal {
  readonly name: Value;
  readonly args: Value;
  /** What the framework hands to a tool beside its arguments. */
  readonly context: Value;
  /** An object with these fields, whose others are those of the context. */
  readonly objectWith: (fields: Readonly<Record<string, Value>>) => Value;
}

/**
 * Where a framework runs a call again with a person's answer in its context: what lies at a path from there.
 * `any`: an object that is there once they have answered. `yes`: true only on a yes. `reply`: whatever they sent.
 */
export type Answered = (path: readonly string[]) => 'any' | 'yes' | 'reply' | undefined;

/** How one kind of hook is called, and how it says no. */
export interface Protocol {
  /** For messages: `the before_tool_callback`. */
  readonly title: string;
  /** What the framework passes for a parameter. By default, the context. */
  readonly argumentFor?: (parameter: ParameterValue, proposal: Proposal) => Value | undefined;
  /** The condition under which a returned value lets the call go on. By default any does. */
  readonly allows?: (result: Value, proposal: Proposal) => Value | boolean;
  /** The condition under which a returned value makes the framework ask a person. */
  readonly pauses?: (result: Value, proposal: Proposal) => Value | boolean;
  /** The conditions under which a returned value sends the call to the prompt, or spares it the prompt. */
  readonly refers?: Protocol['allows'];
  readonly waives?: Protocol['allows'];
  /** It is that prompt. */
  readonly prompts?: 'unlessWaived' | 'ifReferred';
  /** Which function it is, or its value if it is none, is fixed before the run. */
  readonly isFixed?: boolean;
  /** Whether the call goes on after this is raised. By default it does not. */
  readonly ignores?: (raised: Value) => boolean;
  /** The framework's own ways to ask a person. */
  readonly asks?: IsAnswer;
  readonly answered?: Answered;
  readonly replies?: ToolCode['replies'];
  /** A call that it does not allow is one that the model is not offered. */
  readonly hides?: boolean;
  /** For a hook that wraps the call: whether a callee is what it hands the call on to. Its result then has no say. */
  readonly handsOnTo?: (callee: Value, proposal: Proposal) => boolean;
  /** The arguments that a returned value puts in place of the call's, if it does. */
  readonly replaces?: (result: Value) => Value | undefined;
  /** The arguments inside a value that is handed on. By default the value itself. */
  readonly argumentsIn?: (handed: Value, proposal: Proposal) => Value;
  /** Hooks of this kind run side by side, so none sees what another makes of the arguments. */
  readonly isParallel?: boolean;
  /** It runs once the tool has. */
  readonly isAfter?: boolean;
  /** It does not run after a tool that ends in an error. */
  readonly needsResult?: boolean;
}

/** A hook, guardrail, predicate or callback. A value that is no function stands for what one would return. */
export interface Hook {
  readonly protocol: Protocol;
  readonly slot: Slot;
  /** The tool's name as the hook sees it, if that is not the binding's. */
  readonly name?: string;
}

/** The role of each parameter: by position, or by a test. Those that it leaves out are context. */
export type Signature = readonly Role[] | ((parameter: ParameterValue) => Role);

export function rolesOf(fn: FunctionValue, signature: Signature): Roles {
  return (parameter) => {
    if (parameter.of.node !== fn.node || parameter.suppliedBy) return undefined;
    return typeof signature === 'function'
      ? signature(parameter)
      : (signature[parameter.index] ?? 'context');
  };
}

/** The code that a tool runs. */
export interface ToolCode {
  /** As the framework is given it, with any wrappers. */
  readonly run?: Value;
  readonly signature: Signature;
  /** In place of running it: one arm of a dispatcher, or a function that gets its arguments in a way of its own. */
  readonly summary?: Summary;
  /** What the framework passes for a parameter, where the arguments lie inside it. By default, the context. */
  readonly argumentFor?: Protocol['argumentFor'];
  readonly asks?: IsAnswer;
  readonly answered?: Answered;
  /** The path from the context to what a parameter is given, where the framework hands it over in parts. */
  readonly contextAt?: (parameter: ParameterValue) => readonly string[];
  /** Whether an assignment at a path in the context is lost, since the tool is given a copy. */
  readonly loses?: (path: readonly string[]) => boolean;
  /** What a result writes to the context, as a framework's state update does: a path from there, and a value. */
  readonly updates?: (
    result: Value,
  ) => readonly (readonly [path: readonly string[], value: Value])[];
  /** Says which of the framework's questions give whatever the person typed. */
  readonly replies?: (question: CallValue) => 'text' | undefined;
}

/** A place where the application starts a run. */
export interface Start {
  readonly call: CallValue;
  /** More fields of the context, for one tool alone. */
  readonly contextOf?: (tool: string) => Start['context'];
  /** What it gives to the tools, by the field of their context under which it arrives. */
  readonly context?: Readonly<Record<string, Value | undefined>>;
  /** What a hand-written loop writes between the calls. */
  readonly writes?: readonly WriteEvent[];
  /** As `context`, for what the framework copies, so that each conversation has its own. */
  readonly copied?: Readonly<Record<string, Value | undefined>>;
}

/** Code outside the tools that may write to the context at any time, such as an agent's `output_key`. */
export interface ContextWrite {
  readonly path: readonly string[];
  readonly span: Span;
  readonly by: string;
  /** By default it may be anything. */
  readonly value?: Value;
  readonly removes?: boolean;
  /** Why it is not known whether or when it happens. */
  readonly doubt?: Gap;
  /** It is made only where nothing is there yet, and so gives a first value. */
  readonly isDefault?: boolean;
}

/** One function's part in a call, evaluated. */
export interface Stage {
  readonly span: Span;
  /** Absent when it cannot be read. */
  readonly summary?: Summary;
  readonly roles: Roles;
  /** Absent for the tool's own code. */
  readonly hook?: Hook & { readonly proposal: Proposal };
  readonly code?: ToolCode;
  /** Code that is not followed and stands between the framework and the function. */
  readonly wrappers: readonly CallValue[];
  /** It runs only if this holds. */
  readonly only?: Value;
}
