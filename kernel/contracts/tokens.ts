/** A service's name in manifests, carrying the service's type. */
export type Token<Service> = string & { readonly service?: Service };

/** An extension point's name in manifests, carrying the types of a contribution's data and code. */
export type Point<Data, Code = never> = string & { readonly data?: Data; readonly code?: Code };

export type Undo = () => void;

export interface Disposable {
  dispose(): void | Promise<void>;
}
