import { createContext, untrack, useContext } from "solid-js";
import { onHost } from "../protocol/connection";
import { shownHost } from "./hosts";

export const ChosenHost = createContext<string>();

/** The machine that a view is about: the one chosen around it, or else that of the chat. */
export const useHost = () => useContext(ChosenHost) ?? untrack(shownHost);

/** `call` for that machine. */
export const useHostCall = () => onHost(useHost());
