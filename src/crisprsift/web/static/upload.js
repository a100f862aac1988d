// A job from upload to results. Its id is in the address, so the page can be reloaded or bookmarked.
import { counted, el, put, thousands } from "/report/scripts/dom.js";
import { clearInputs, fileSize, form, inputs } from "./form.js";

const POLL_MILLISECONDS = 300;
const part = (id) => document.getElementById(id);

// Aborted when the user leaves the job on show.
let current = new AbortController();
let uploadingJob;

function show(panel, messages = [], heading = "") {
  for (const id of ["form", "working", "results"]) part(id).hidden = id !== panel;
  const lines = messages.map((message) => el("p", {}, message));
  put(
    part("problem"),
    lines.length > 0 &&
      el("div", { class: "notice error" }, heading && el("p", {}, el("strong", {}, heading)), lines),
  );
  if (lines.length) part("problem").focus();
}

function showProgress(stage, share) {
  show("working");
  if (part("stage").textContent !== stage) put(part("stage"), stage);
  if (share > 0) part("bar").value = share;
  else part("bar").removeAttribute("value");
}

/** XMLHttpRequest, because fetch can't tell how much of an upload has gone. */
function request(method, url, { body, onProgress, signal } = {}) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const call = new XMLHttpRequest();
    call.open(method, url);
    call.responseType = "json";
    call.upload.onprogress = (event) => onProgress?.(event.loaded);
    call.onload = () =>
      call.status < 400 ? resolve(call.response) : reject(new Error(call.response?.error ?? call.statusText));
    const cause =
      body instanceof File
        ? `${body.name} couldn't be sent. Is it a folder, or has`
        : "There was no answer. Has";
    call.onerror = call.onabort = () => reject(new Error(`${cause} crisprsift serve stopped?`));
    const abort = () => call.abort();
    signal?.addEventListener("abort", abort);
    call.onloadend = () => signal?.removeEventListener("abort", abort);
    call.send(body);
  });
}

/** Runs `work(signal)` in place of whatever is under way. Its failure leads back to the form. */
async function attempt(work) {
  current.abort();
  const { signal } = (current = new AbortController());
  try {
    await work(signal);
  } catch (error) {
    if (signal.aborted) return;
    history.replaceState(null, "", "/");
    show("form", error.messages ?? [error.message], error.messages && "The job failed.");
  }
}

function discard(job) {
  // A job that is gone already is as good as deleted.
  return fetch(`/jobs/${job}`, { method: "DELETE", keepalive: true }).catch(() => {});
}

async function upload(signal) {
  const files = inputs();
  const total = files.reduce((sum, file) => sum + file.size, 0);
  const stage = `Uploading ${counted(files.length, "file")}`;
  showProgress(stage);
  part("cancel").focus();
  const { id } = await request("POST", "/jobs", { body: new URLSearchParams(new FormData(form)) });
  uploadingJob = id;
  try {
    let sent = 0;
    for (const file of files) {
      const onProgress = (bytes) => showProgress(stage, (sent + bytes) / total);
      await request("PUT", `/jobs/${id}/inputs?${new URLSearchParams({ name: file.name })}`, {
        body: file,
        onProgress,
        signal,
      });
      sent += file.size;
    }
    await request("POST", `/jobs/${id}/start`, { signal });
    location.hash = id;
  } catch (error) {
    await discard(id);
    throw error;
  } finally {
    uploadingJob = undefined;
  }
}

async function watch(job, signal) {
  for (;;) {
    const status = await request("GET", `/jobs/${job}`, { signal });
    const { state, inputs: total, finished, messages } = status;
    if (state === "done") return showResults(job, status);
    if (state === "failed") throw Object.assign(new Error(), { messages });
    if (state !== "running") showProgress("Waiting for an earlier job to finish");
    else if (finished === total) showProgress("Writing the report");
    else
      showProgress(
        total > 1 ? `Analysing: ${thousands(finished)} of ${counted(total, "sample")} done` : "Analysing",
        finished / total,
      );
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}

function showResults(job, { files, messages }) {
  const url = (name) => `/jobs/${job}/results/${name}`;
  const { archive } = part("results").dataset;
  part("report").href = url("report.html");
  part("archive").href = url(archive);
  const listed = Object.entries(files).filter(([name]) => name !== archive);
  put(
    part("files"),
    listed.map(([name, bytes]) =>
      el(
        "li",
        {},
        el("a", { href: url(name), download: true }, name),
        el("span", { class: "muted" }, fileSize(bytes)),
      ),
    ),
  );
  clearInputs();
  show("results", messages, "Some inputs couldn't be read. The results cover the others.");
  if (!messages.length) part("report").focus();
}

function jobInAddress() {
  return location.hash.match(/^#([0-9a-f]+)$/)?.[1];
}

function followAddress() {
  const job = jobInAddress();
  attempt((signal) => (job ? watch(job, signal) : show("form")));
}

async function dropJob() {
  current.abort();
  if (jobInAddress()) await discard(jobInAddress());
  history.replaceState(null, "", "/");
  show("form");
  part("submit").focus();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(upload);
});
part("cancel").addEventListener("click", dropJob);
part("delete").addEventListener("click", dropJob);
addEventListener("pagehide", () => uploadingJob && discard(uploadingJob));
addEventListener("hashchange", followAddress);
followAddress();
