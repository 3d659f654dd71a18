// The little of Node's assert, util and os that adaptive-expressions uses. Its own browser build cannot be
// used: there, assert is not a function, and every expression fails to parse.
function assert(condition) {
  if (!condition) throw new Error("An assertion of the expression parser failed.");
}

module.exports = Object.assign(assert, {
  inspect: { custom: Symbol() },
  TextDecoder,
  TextEncoder,
  EOL: "\n",
});
