export const PACKAGES = {
  typescript: ['@anthropic-ai/claude-agent-sdk', '@anthropic-ai/claude-code'],
  python: ['claude_agent_sdk', 'claude_code_sdk'],
};

export const ALL_PACKAGES = [...PACKAGES.typescript, ...PACKAGES.python];
