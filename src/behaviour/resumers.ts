// How a framework's loader says where the application answers a request for approval.
import type { Event, Summary } from '../code/trace.js';
import type { CallValue, MemberValue, RecordValue, Slot, Value } from '../code/value.js';
import type { JsonObject } from '../model/json.js';
import type { Gap, Span } from '../model/span.js';

/** A place where code answers a request. */
export interface Grant {
  readonly span: Span;
  /** The call, write or return that hands the answer over. */
  readonly event?: Event;
  /** The record or entry that holds the answer, where that is written out on its own. */
  readonly part?: RecordValue | Slot;
  /** The request, or its id. */
  readonly request?: Value;
  /** It is a yes where this is true. Without one, it always is. */
  readonly answer?: Value;
  /** The yes holds for later requests too. */
  readonly isLasting?: boolean;
}

/** A function or module that answers requests. */
export interface Resumer {
  /** An exact run of it. */
  readonly evaluate: () => Summary;
  readonly grantsIn: (summary: Summary) => readonly Grant[];
  /** Whether a call runs the agent, and so may end in requests. */
  readonly isRun?: (call: CallValue) => boolean;
  /** Whether a value is a stored run, its requests, or something else that the framework hands out. */
  readonly isFramework?: (value: Value) => boolean;
  /** The text that a part of a request has for a tool, beside its name. */
  readonly textOf?: (part: MemberValue, tool: string) => string | undefined;
  /** `framework`: it is called for each request, which is its parameter. `person`: their click or key calls it. */
  readonly caller?: 'framework' | 'person';
  /** It may be meant for another agent. */
  readonly isPresumed?: boolean;
  /** A script that plays one run through, with no look at the result, may only show how to resume. */
  readonly sparesScripts?: boolean;
  readonly remedy: string;
}

/** Who decides a request. */
export type Decision =
  | { readonly kind: 'person'; readonly assumes: readonly string[] }
  /** `sometimes`: some requests are granted unasked. `unread`: who decides cannot be told. */
  | ({ readonly kind: 'sometimes' | 'unread' } & Gap)
  /** `unheeded`: a person is asked, and it is granted without their yes. */
  | {
      readonly kind: 'nobody' | 'unheeded';
      readonly span: Span;
      readonly cause: string;
      readonly remedy: string;
    };

/** What may come back from a question of the framework's, such as `interrupt()`. */
export interface Replies {
  /** What the callers in view send, and what holds where they do. With none, anything that fits the schema. */
  readonly given: readonly { readonly answer: Value; readonly guards: readonly Value[] }[];
  readonly schema?: JsonObject;
  /** None of them can be meant for another pause. */
  readonly isCertain: boolean;
}
