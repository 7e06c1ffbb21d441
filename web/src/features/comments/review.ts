// A workspace's review, which is kept in the browser until it is sent.
import { call } from "../../protocol/connection";
import { stored } from "../../ui/stored";
import type { Draft, Quote } from "../diff/file";

type Review = {
  comments: Draft[];
  /** A new comment, or with the id of one of `comments` its next version. */
  writing?: Draft;
  text: string;
  /** New with every change, so that a review whose reply was lost can be sent again safely. */
  key?: string;
};

const blank: Review = { comments: [], text: "" };
const [reviews, updateReviews] = stored<Record<string, Review | undefined>>("reviews", {});
// A plain-HTTP origin has no crypto.randomUUID.
const random = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export function reviewOf(workspace: string) {
  const read = () => reviews()[workspace] ?? blank;
  const change = (part: Partial<Review>) =>
    updateReviews((all) => ({ ...all, [workspace]: { ...read(), ...part, key: random() } }));

  /** Adds the comment that is being written, unless it is empty. */
  function collect() {
    const { comments, writing } = read();
    if (!writing?.text.trim()) return;
    const index = comments.findIndex(({ id }) => id === writing.id);
    change({ comments: index < 0 ? [...comments, writing] : comments.with(index, writing), writing: undefined });
  }

  return {
    read,
    change,
    collect,
    /** Text that has been typed stays, and is about the new lines. */
    start: (quote: Quote) => change({ writing: { id: random(), text: "", ...read().writing, ...quote } }),
    edit(id: string) {
      collect();
      change({ writing: read().comments.find((one) => one.id === id) });
    },
    remove: (id: string) => change({ comments: read().comments.filter((one) => one.id !== id) }),
    async send(session: string) {
      const { comments, text, key } = read();
      await call("review.send", { session, text, key, comments: comments.map(({ id, ...comment }) => comment) });
      change({ text: "", comments: read().comments.filter(({ id }) => !comments.some((sent) => sent.id === id)) });
    },
  };
}
