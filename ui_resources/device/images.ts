/** Turns a screenshot or a photo of a label into text. */

import { Refused, request } from "../shared/api";
import { say } from "../shared/page";
import { token } from "./session";

// Small print on a label stays readable, and the file stays well under the 4 MB limit.
const MOST_PIXELS = 3_000_000;
const MOST_LOOKS = 90;

interface Reading {
  state: "reading" | "read" | "unreadable";
  text?: string;
  speech?: string;
}

/** Drawing it again also leaves behind where and when a photo was taken. */
async function shrunk(image: Blob): Promise<Blob> {
  const bitmap = await createImageBitmap(image).catch(() => {
    throw new Refused(say("device.paste.not_an_image"));
  });
  const scale = Math.min(1, Math.sqrt(MOST_PIXELS / (bitmap.width * bitmap.height)));
  const canvas = new OffscreenCanvas(Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale));
  const pen = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
}

export async function readImage(image: Blob): Promise<string> {
  const { id } = await request<{ id: string }>("/api/images", token, await shrunk(image));
  for (let looked = 0; looked < MOST_LOOKS; looked++) {
    await new Promise((resolve) => setTimeout(resolve, 700));
    const { state, text, speech } = await request<Reading>(`/api/images/${id}`, token);
    if (state === "read" && text) return text;
    if (state !== "reading") throw new Refused(speech);
  }
  throw new Refused(say("device.paste.too_slow"));
}
