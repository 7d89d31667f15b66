/** Records one utterance as 16 kHz mono WAV, which every transcriber reads. */

const RATE = 16_000;
const LOUD = 0.02;
const TICK_MS = 100;
// Long enough for someone who pauses to find a word.
const PAUSE_MS = 2000;
const WAIT_MS = 8000;
const LONGEST_MS = 28_000;

/** Ends at a pause, or on `stop`. Null if nothing was said. */
export async function record(microphone: MediaStream, stop: AbortSignal): Promise<Blob | null> {
  const audio = new AudioContext();
  const meter = audio.createAnalyser();
  audio.createMediaStreamSource(microphone).connect(meter);
  const recorder = new MediaRecorder(microphone);
  const recording = new Promise<Blob>((resolve) => {
    recorder.ondataavailable = ({ data }) => resolve(data);
  });
  recorder.start();

  const samples = new Float32Array(meter.fftSize);
  let spoke = false;
  for (let passed = 0, quiet = 0; !stop.aborted && passed < LONGEST_MS; passed += TICK_MS) {
    await new Promise((resolve) => setTimeout(resolve, TICK_MS));
    meter.getFloatTimeDomainData(samples);
    const loud = samples.some((sample) => Math.abs(sample) > LOUD);
    spoke ||= loud;
    quiet = loud ? 0 : quiet + TICK_MS;
    if (quiet >= (spoke ? PAUSE_MS : WAIT_MS)) break;
  }
  recorder.stop();
  for (const track of microphone.getTracks()) track.stop();
  void audio.close();
  if (!spoke) return null;
  const decoded = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(
    await (await recording).arrayBuffer(),
  );
  return wav(decoded.getChannelData(0));
}

function wav(samples: Float32Array): Blob {
  const pcm = Int16Array.from(samples, (sample) => Math.max(-1, Math.min(1, sample)) * 0x7fff);
  const long = (...values: number[]) => Uint32Array.from(values);
  const short = (...values: number[]) => Uint16Array.from(values);
  const format = [long(16), short(1, 1), long(RATE, RATE * 2), short(2, 16)];
  return new Blob(
    ["RIFF", long(36 + pcm.byteLength), "WAVEfmt ", ...format, "data", long(pcm.byteLength), pcm],
    {
      type: "audio/wav",
    },
  );
}
