// Until V8 has optimised it, a `for…of` loop makes a call and an object at every step, and a single `check` ends before
// much is optimised. So the build turns each such loop over an array into one that counts, which means the same.
import { resolve } from 'node:path';
import ts from 'typescript';

/** An esbuild plug-in for the TypeScript files that the entry points import. */
export function indexArrays(entryPoints) {
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, '.');
  const program = ts.createProgram(
    entryPoints.map((path) => resolve(path)),
    options,
  );
  return {
    name: 'index-arrays',
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
        contents: withCountingLoops(program.getSourceFile(path), program.getTypeChecker()),
        loader: 'ts',
      }));
    },
  };
}

function withCountingLoops(source, checker) {
  let result = '';
  let copied = 0;
  const replace = (start, end, text) => {
    result += source.text.slice(copied, start) + text;
    copied = end;
  };
  const visit = (node) => {
    if (!ts.isForOfStatement(node) || node.awaitModifier || !isArray(node.expression, checker))
      return ts.forEachChild(node, visit);
    const { initializer, expression, statement } = node;
    const [list, index] = [`list$${node.pos}`, `index$${node.pos}`];
    replace(initializer.getStart(), expression.getStart(), `let ${index} = 0, ${list} = (`);
    visit(expression);
    replace(
      expression.end,
      statement.getStart(),
      `); ${index} < ${list}.length; ${index}++) { ${initializer.getText()} = ${list}[${index}]; `,
    );
    visit(statement);
    replace(statement.end, statement.end, ' }');
  };
  visit(source);
  return result + source.text.slice(copied);
}

function isArray(expression, checker) {
  const type = checker.getTypeAtLocation(expression);
  return (type.isUnion() ? type.types : [type]).every((each) => checker.isArrayType(each) || checker.isTupleType(each));
}
