interface LlmRequest {
  provider: string;
  model: string;
  purpose?: string;
  messages: readonly Message[];
}
