// Lets the syntax of a `.js` file decide whether it is CommonJS or an ES module. Node.js would ask
// the nearest package.json, which may belong to an unrelated project. Installed packages are left
// alone.
const fs = require('fs'), Module = require('module'), path = require('path'), vm = require('vm');

function isUsersFile(file) {
  return /\.js$/i.test(file) && !/[\\/]node_modules[\\/]/.test(file);
}

function isCommonJs(source) {
  try {
    vm.compileFunction(source, ['exports', 'require', 'module', '__filename', '__dirname']);
    return true;
  } catch {
    return false;
  }
}

function readSource(file) {
  return fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, '');
}

function packageType(directory) {
  const file = path.join(directory, 'package.json'), parent = path.dirname(directory);
  if (fs.existsSync(file)) return JSON.parse(readSource(file)).type;
  return parent === directory ? undefined : packageType(parent);
}

// `require` loads a `.js` file with this function.
const loadJs = Module._extensions['.js'];
Module._extensions['.js'] = (module, file) => {
  const source = isUsersFile(file) ? readSource(file) : undefined;
  if (source === undefined || !isCommonJs(source)) return loadJs(module, file);
  module._compile(source, file);
};

// `import` loads a file with this hook. It needs a thread of its own, which is slow to start.
const importHook = `import fs from 'fs'; import url from 'url'; import vm from 'vm';
  ${isUsersFile} ${isCommonJs} ${readSource}
  export function load(address, context, next) {
    if (!address.startsWith('file:') || !isUsersFile(address)) return next(address, context);
    const format = isCommonJs(readSource(url.fileURLToPath(address))) ? 'commonjs' : 'module';
    return next(address, { ...context, format });
  }`;

const runMain = Module.runMain;
Module.runMain = (main = process.argv[1]) => {
  if (!isUsersFile(main) || !fs.existsSync(main)) return runMain(main);
  if (isCommonJs(readSource(main))) return void Module._load(main, null, true);

  const type = packageType(path.dirname(fs.realpathSync(main)));
  // The versions that can `require` an ES module also recognise one when no type is given.
  const isRecognised = type === 'module' || (type !== 'commonjs' && process.features.require_module);
  if (isRecognised || !Module.register) return runMain(main);
  Module.register('data:text/javascript,' + encodeURIComponent(importHook));
  import(require('url').pathToFileURL(main));
};
