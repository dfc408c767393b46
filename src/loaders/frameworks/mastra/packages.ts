export const PACKAGES = ['@mastra/core'];
