// Runs in a thread of its own: PDF.js changes globals, and a damaged file can keep it busy.
import { getDocumentProxy } from "unpdf";

export type Reading = { pages: string[] } | { error: string; needsPassword: boolean };

/** The package's own types do not resolve. */
interface PdfDocument {
  numPages: number;
  getPage(number: number): Promise<{
    getTextContent(): Promise<{ items: { str?: string; hasEOL?: boolean }[] }>;
    cleanup(): void;
  }>;
}

export async function readPages(data: Uint8Array): Promise<Reading> {
  try {
    const document = (await getDocumentProxy(data, { isEvalSupported: false, verbosity: 0 })) as PdfDocument;
    const pages: string[] = [];
    for (let number = 1; number <= document.numPages; number++) {
      const page = await document.getPage(number);
      const { items } = await page.getTextContent();
      pages.push(
        items
          .map(({ str = "", hasEOL }) => (hasEOL ? `${str}\n` : str))
          .join("")
          .trim(),
      );
      page.cleanup();
    }
    return { pages };
  } catch (error) {
    const { name, message } = error as Error;
    return { error: message, needsPassword: name === "PasswordException" };
  }
}
