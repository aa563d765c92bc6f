// The server's API. The pages compute nothing themselves.

/**
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<Response>} It throws the server's fault, with its `message` and `mend`.
 */
async function send(path, options) {
  const response = await fetch(path, options);
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw body.error ?? new Error(`The server answered ${response.status}`);
}

/** @type {(path: string, body: object, signal?: AbortSignal) => Promise<any>} */
const post = async (path, body, signal) =>
  (await send(path, { method: "POST", body: JSON.stringify(body), signal })).json();

/** @type {(name: string, request: object, signal?: AbortSignal) => Promise<any>} */
export const call = (name, request, signal) => post(`/v1/operations/${name}`, request, signal);

/** @type {(text: string, set?: object, signal?: AbortSignal) => Promise<{text: string, values: any}>} */
export const toml = (text, set = {}, signal = undefined) =>
  post("/workbench/toml", { text, set }, signal);

/** @type {(name: string, body: Blob | string) => Promise<string>} Its path under the root. */
export async function upload(name, body) {
  const response = await send(`/v1/uploads?name=${encodeURIComponent(name)}`, { method: "POST", body });
  return (await response.json()).path;
}

/** @type {(name: string) => Promise<File>} */
export const example = async (name) => new File([await (await send(`/examples/${name}`)).blob()], name);

/** @type {(job: any, name: string) => string} */
export const address = (job, name) => `/v1/jobs/${job.id}/files/${encodeURIComponent(name)}`;

/** @type {(job: any, name: string) => Promise<string>} */
export const read = async (job, name) => (await send(address(job, name))).text();

/**
 * Runs a job to its end, or until `signal` cancels it.
 * @param {string} name
 * @param {object} request
 * @param {AbortSignal} signal
 * @param {(job: any) => void} watch
 */
export async function job(name, request, signal, watch) {
  let own = await post(`/v1/operations/${name}/jobs`, request);
  for (let pause = 30; ["queued", "running"].includes(own.state); pause = Math.min(300, 2 * pause)) {
    watch(own);
    await new Promise((resolve) => setTimeout(resolve, pause));
    own = await (await send(`/v1/jobs/${own.id}`, { method: signal.aborted ? "DELETE" : "GET" })).json();
  }
  signal.throwIfAborted();
  if (own.error) throw own.error;
  return own;
}
