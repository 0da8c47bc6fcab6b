// How the user wants photos to be asked about.

import { server } from "./api.js";

// A file gets no answers that the user has not asked for in this visit.
const storage = () => (server.file ? sessionStorage : localStorage);
let answererFailed = false;

export const answersOn = () =>
  server.can_answer && !answererFailed && (storage().getItem("cgvqg-answers") ?? (server.file ? "off" : "on")) === "on";

export function setAnswers(on) {
  answererFailed = false;
  storage().setItem("cgvqg-answers", on ? "on" : "off");
}

/** Status 502 is the answerer's own failure, where 424 is about one photo. */
export const noteFailure = (error) => (answererFailed ||= error.status === 502);

export const level = () => localStorage.getItem("cgvqg-level") || null;

export const setLevel = (name) => localStorage.setItem("cgvqg-level", name);
