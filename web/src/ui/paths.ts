export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** `.` for what is directly in the first root. */
export const parentOf = (path: string) => (path.includes("/") ? path.slice(0, path.lastIndexOf("/")) : ".");

export const joinPath = (folder: string, name: string) => (folder === "." ? name : `${folder}/${name}`);

export const isWithin = (path: string, folder: string) => path === folder || path.startsWith(`${folder}/`);
