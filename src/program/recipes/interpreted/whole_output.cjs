// Node.js writes to a pipe asynchronously, and drops any unwritten output at `process.exit()`.
process.stdout._handle?.setBlocking?.(true);

// Most solutions read `/dev/stdin`, which does not exist on Windows.
if (process.platform === 'win32') {
  const fs = require('fs'), read = fs.readFileSync;
  fs.readFileSync = (file, ...rest) => read(file === '/dev/stdin' ? 0 : file, ...rest);
}
