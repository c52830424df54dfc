// The part of node-llama-cpp that is used. It is not a dependency, so its own types are not at hand.

export type HistoryItem = { type: "system" | "user"; text: string } | { type: "model"; response: string[] };

export interface Sequence {
  contextSize: number;
  tokenMeter: { usedInputTokens: number; usedOutputTokens: number };
}

export interface LlamaModel {
  tokenizer: unknown;
  createContext(options: { contextSize: { max: number } }): Promise<{ getSequence(): Sequence }>;
}

export interface Llama {
  loadModel(options: { modelPath: string; loadSignal: AbortSignal }): Promise<LlamaModel>;
  dispose(): Promise<void>;
}

export interface Generation {
  signal: AbortSignal;
  maxTokens: number;
  temperature?: number;
  topP?: number;
  topK?: number;
  minP?: number;
  repeatPenalty: false | { penalty: number; presencePenalty?: number };
  onResponseChunk(chunk: { type?: "segment"; text: string }): void;
}

export interface Chat {
  model: LlamaModel;
  sequence: Sequence;
  chatWrapper: {
    generateContextState(options: { chatHistory: HistoryItem[] }): {
      contextText: { tokenize(tokenizer: unknown): unknown[] };
    };
  };
  generateResponse(
    history: HistoryItem[],
    options: Generation,
  ): Promise<{ response: string; metadata: { stopReason: string } }>;
}

export interface Runtime {
  getLlama(options: {
    build: "never";
    skipDownload: true;
    progressLogs: false;
    logLevel: "disabled";
    maxThreads?: number;
  }): Promise<Llama>;
  LlamaChat: new (options: { contextSequence: Sequence }) => Chat;
}
