import type { Scalar } from '../model/json.js';
import type { DataBuilder } from './data-builder.js';

/** Stands for a comma that YAML must not see. It is a noncharacter, so no text holds it. */
const HIDDEN_COMMA = '\uFDD0';
const CALL = /\w\((?:[^()[\]{}"':#\n]|"[\w -]*"|'[\w -]*'|\([\w$., ]*\)){1,400}\)/g;

export interface YamlOptions {
  /** Plain text may be an expression: `[owns(a, b)]` is one item, and a leading `!` is a mistake, not a tag. */
  readonly holdsExpressions?: boolean;
}

export interface NodeProperties {
  readonly anchor?: string;
  readonly tag?: string;
}

/** Takes a YAML parser's nodes to a builder. */
export class YamlSink {
  /** What to parse. Its offsets are those of the file. */
  readonly text: string;
  private readonly hidesCommas: boolean;

  constructor(
    readonly builder: DataBuilder,
    text: string,
    private readonly options: YamlOptions,
  ) {
    builder.mergesKeys = true;
    const hide = (call: string): string => call.replaceAll(',', HIDDEN_COMMA);
    this.text = options.holdsExpressions ? text.replace(CALL, hide) : text;
    this.hidesCommas = this.text !== text;
  }

  scalar(value: Scalar, start: number, end: number, { anchor, tag }: NodeProperties): void {
    if (this.options.holdsExpressions && tag !== undefined && !/^(!![a-z]+$|tag:)/.test(tag)) {
      this.builder.fail(
        'YAML reads a leading "!" as a tag; put the condition in quotes',
        start,
        end,
      );
    }
    const isHiding = this.hidesCommas && typeof value === 'string';
    this.builder.scalar(isHiding ? value.replaceAll(HIDDEN_COMMA, ',') : value, start, end, anchor);
  }
}
