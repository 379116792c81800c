// Carries datagrams between a page and `freerun serve --web`: by WebTransport, or else by WebSocket.
//
// A link acts like a UDP socket. It knows nothing of players, so when its connection drops it simply
// opens another, and the server finds the player again by their next datagram.

export type Transport = "webtransport" | "websocket";

export interface Link {
  /** What carries the datagrams now: `webtransport`, `websocket`, or your own link's name for it. */
  readonly transport: string;
  /** Why the link has ended for good, in words for a player. */
  readonly closed: string | undefined;
  /** Never throws or waits, and may lose the datagram. The array is the link's to keep. */
  send(datagram: Uint8Array): void;
  /** The next datagram that has come. */
  receive(): Uint8Array | undefined;
  /** Ends the link, after what was sent has had time to leave. */
  close(): void;
}

export interface LinkOptions {
  /** Use only this one. By default WebTransport is tried first. */
  transport?: Transport | undefined;
  /** The SHA-256, in hexadecimal, of a certificate that no authority has signed. For WebTransport. */
  certificateHash?: string | undefined;
  /** Gives up opening. */
  signal?: AbortSignal | undefined;
}

/** A network that blocks QUIC says nothing, so WebTransport is given only this long if there is another way. */
const FALL_BACK_MS = 3000;
const OPEN_MS = 10_000;
/** A lost connection is tried again this often, for this long. */
const RETRY_MS = 500;
const GIVE_UP_MS = 10_000;
/** A server that is sent datagrams answers four times a second, so this much silence means a dead path. */
const SILENCE_MS = 3000;
/** A longer gap between sends is the page's own pause, and not the path's. */
const LONGEST_FRAME_MS = 250;
/** Closing a WebTransport discards what it has not sent. */
const LINGER_MS = 200;
/** The most that waits, in datagrams each way and in bytes for a WebSocket. Stale ones are of no use. */
const MAX_WAITING = 256;
const MAX_BUFFERED = 32 * 1024;

interface Connection {
  readonly transport: Transport;
  isOpen(): boolean;
  send(datagram: Uint8Array<ArrayBuffer>): void;
  close(): void;
}

type Deliver = (datagram: Uint8Array) => void;

/**
 * Opens a link to `https://host:port`, or to `http://host:port` if the server made its own certificate.
 * With no scheme, `localhost` and IP addresses mean `http`. Rejects with an `Error` that names the cause.
 */
export async function openLink(address: string, options: LinkOptions = {}): Promise<Link> {
  const url = parseAddress(address);
  checkOptions(options);
  const arrived: Uint8Array[] = [];
  /** For how long datagrams have been sent with none coming back, and when the last was sent. */
  let [silence, sentAt] = [0, 0];
  const deliver: Deliver = (datagram) => {
    silence = 0;
    if (arrived.push(datagram) > MAX_WAITING) arrived.shift();
  };
  let connection = await connect(url, options, deliver);
  let closed: string | undefined;
  let isReopening = false;
  const closing = new AbortController();

  async function reopen(): Promise<void> {
    isReopening = true;
    connection.close();
    const signal = AbortSignal.any([closing.signal, AbortSignal.timeout(GIVE_UP_MS)]);
    // Waiting again for a WebTransport that is blocked would use up the server's patience.
    const transport = connection.transport === "websocket" ? "websocket" : options.transport;
    while (!signal.aborted) {
      try {
        connection = await connect(url, { ...options, transport, signal }, deliver);
        [isReopening, silence] = [false, 0];
        return;
      } catch {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    closed ??= `the connection to ${url.host} was lost`;
  }

  return {
    get transport() {
      return connection.transport;
    },
    get closed() {
      return closed;
    },
    send(datagram) {
      if (closed !== undefined || isReopening) return;
      const now = performance.now();
      [silence, sentAt] = [silence + Math.min(now - sentAt, LONGEST_FRAME_MS), now];
      if (connection.isOpen() && silence < SILENCE_MS) {
        connection.send(datagram as Uint8Array<ArrayBuffer>);
      } else {
        void reopen();
      }
    },
    receive: () => arrived.shift(),
    close() {
      closed ??= "the link was closed";
      closing.abort();
      connection.close();
    },
  };
}

function parseAddress(address: string): URL {
  const text = address.trim();
  const isDirect = /^(localhost|[\d.]+|\[.*\])(:|\/|$)/i.test(text);
  const full = text.includes("://") ? text : `${isDirect ? "http" : "https"}://${text}`;
  const url = URL.canParse(full) ? new URL(full.replace(/^ws/i, "http")) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new Error(`"${address}" is not an address like 127.0.0.1:7778 or https://host:7778`);
  }
  // The server takes this name to mean IPv4, and QUIC in a browser may try only IPv6.
  if (url.protocol === "http:" && url.hostname === "localhost") url.hostname = "127.0.0.1";
  return url;
}

function checkOptions({ transport, certificateHash }: LinkOptions): void {
  if (![undefined, "webtransport", "websocket"].includes(transport)) {
    throw new Error(`transport must be "webtransport" or "websocket", not "${String(transport)}"`);
  }
  if (certificateHash !== undefined) parseHash(certificateHash);
}

/** Takes the colons that OpenSSL prints, too. */
function parseHash(text: string): Uint8Array<ArrayBuffer> {
  const digits = text.trim().replaceAll(":", "");
  if (!/^[\da-f]{64}$/i.test(digits)) {
    throw new Error("a certificate's hash must be 64 hexadecimal digits");
  }
  return Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

async function connect(url: URL, options: LinkOptions, deliver: Deliver): Promise<Connection> {
  const ways = [
    {
      transport: "webtransport",
      limit: options.transport ? OPEN_MS : FALL_BACK_MS,
      open: (signal: AbortSignal) =>
        openWebTransport(url, options.certificateHash, deliver, signal),
    },
    {
      transport: "websocket",
      limit: OPEN_MS,
      open: (signal: AbortSignal) => openWebSocket(url, deliver, signal),
    },
  ].filter((way) => way.transport === (options.transport ?? way.transport));
  const causes: string[] = [];
  for (const { transport, limit, open } of ways) {
    options.signal?.throwIfAborted();
    // The signal fires only on failure, and has the way close whatever it has begun.
    const attempt = new AbortController();
    const giveUp = () => {
      attempt.abort();
    };
    const timer = setTimeout(giveUp, limit);
    options.signal?.addEventListener("abort", giveUp);
    try {
      return await open(attempt.signal);
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      causes.push(`${transport}: ${attempt.signal.aborted ? "no answer" : cause}`);
      giveUp();
    } finally {
      clearTimeout(timer);
      options.signal?.removeEventListener("abort", giveUp);
    }
  }
  options.signal?.throwIfAborted();
  // Browsers hide from a page why a server refused it.
  const page = typeof location === "undefined" ? "" : `, and does it allow ${location.origin}`;
  throw new Error(
    `cannot connect to ${url.origin} (${causes.join("; ")}). ` +
      `Is that the address of \`freerun serve --web\`${page}?`,
  );
}

async function openWebTransport(
  url: URL,
  givenHash: string | undefined,
  deliver: Deliver,
  signal: AbortSignal,
): Promise<Connection> {
  if (typeof WebTransport === "undefined") throw new Error("not available here");
  const hash = givenHash ?? (url.protocol === "http:" ? await askForHash(url, signal) : undefined);
  const session = new WebTransport(
    url.href.replace(/^http:/, "https:"),
    hash ? { serverCertificateHashes: [{ algorithm: "sha-256", value: parseHash(hash) }] } : {},
  );
  let isOpen = true;
  const end = () => {
    isOpen = false;
  };
  session.closed.then(end, end);
  signal.addEventListener("abort", () => {
    session.close();
  });
  await session.ready;

  // The standard replaced `writable` with `createWritable`, and browsers have one or the other.
  const datagrams: { createWritable?(): WritableStream; writable: WritableStream } =
    session.datagrams;
  const writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
  // By default the browser keeps one datagram for a page that is busy drawing, and drops the rest.
  // The setting has an old name and a new one.
  Object.assign(session.datagrams, {
    incomingHighWaterMark: MAX_WAITING,
    outgoingHighWaterMark: MAX_WAITING,
    incomingMaxBufferedDatagrams: MAX_WAITING,
    outgoingMaxBufferedDatagrams: MAX_WAITING,
  });
  session.datagrams.readable.pipeTo(new WritableStream<Uint8Array>({ write: deliver })).catch(end);
  return {
    transport: "webtransport",
    isOpen: () => isOpen,
    send(datagram) {
      if ((writer.desiredSize ?? 0) > 0) writer.write(datagram).catch(end);
    },
    close() {
      setTimeout(() => {
        if (isOpen) session.close();
      }, LINGER_MS);
    },
  };
}

async function openWebSocket(url: URL, deliver: Deliver, signal: AbortSignal): Promise<Connection> {
  const { socket } = await firstEvent(url, "open", signal);
  socket.binaryType = "arraybuffer";
  socket.addEventListener("message", ({ data }) => {
    if (data instanceof ArrayBuffer) deliver(new Uint8Array(data));
  });
  return {
    transport: "websocket",
    isOpen: () => socket.readyState === WebSocket.OPEN,
    send(datagram) {
      if (socket.bufferedAmount < MAX_BUFFERED) socket.send(datagram);
    },
    close() {
      socket.close();
    },
  };
}

/** A server that made its own certificate tells its hash over a WebSocket, and closes that. */
async function askForHash(url: URL, signal: AbortSignal): Promise<string> {
  const { event } = await firstEvent(new URL("/certificate", url), "message", signal);
  return String((event as MessageEvent).data);
}

function firstEvent(
  url: URL,
  type: "open" | "message",
  signal: AbortSignal,
): Promise<{ socket: WebSocket; event: Event }> {
  return new Promise((resolve, reject) => {
    if (typeof WebSocket === "undefined") throw new Error("not available here");
    const socket = new WebSocket(url.href.replace(/^http/, "ws"));
    socket.addEventListener(type, (event) => {
      resolve({ socket, event });
    });
    for (const ending of ["error", "close"]) {
      socket.addEventListener(ending, () => {
        reject(new Error("refused, or not reached"));
      });
    }
    signal.addEventListener("abort", () => {
      socket.close();
    });
  });
}
