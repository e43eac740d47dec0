import assert from 'node:assert/strict';
import { RULES } from '../../../server/lint/rules';
import { checkRule, diagnosticsOf } from '../../support/checks';
import { load } from '../../support/fixture';

describe("the examples in each rule's documentation", () => {
  it('belong to distinct kebab-case codes', () => {
    const codes = RULES.map(({ code }) => code);
    assert.deepEqual(
      codes.filter((code, index) => codes.indexOf(code) !== index || !/^[a-z0-9]+(-[a-z0-9]+)*$/.test(code)),
      [],
    );
  });

  for (const { code, docs } of RULES) {
    const { mcpu, stage, ...target } = docs.options ?? {};
    const options = { ...target, cpu: mcpu, verbatim: docs.verbatim, options: { stage } };
    it(`${code} fires on its bad example`, () => {
      const found = docs.verbatim
        ? diagnosticsOf(load(docs.bad, options).snapshot)
        : checkRule(code, docs.bad, options);
      assert.ok(found.some((diagnostic) => diagnostic.code === code));
    });
    it(`${code} is quiet on its good example`, () => {
      assert.deepEqual(checkRule(code, docs.good, options), []);
    });
  }
});
