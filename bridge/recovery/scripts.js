/** @type {(door: Door, parts: Parts) => void} */
export function installScripts() {}
