import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parseModule } from '../../../../server/syntax/module/parse';

const outline = (text: string) => parseModule(text, { start: 0, end: text.length });
const functionOf = (text: string) => outline(text).functions.get('f')!;
const listing = (text: string) =>
  functionOf(text)
    .values()
    .map(({ name, opcode }) => `${name.text}:${opcode}`)
    .join(' ');

describe('the outline of an IR module', () => {
  it('finds the triple, the layout, globals and metadata', () => {
    const text = String.raw`
      target datalayout = "e-p3:32:32"
      target triple = "amdgcn-amd-amdhsa"
      ; @commented = global i32 0
      @tile = internal addrspace(3) global [4 x ptr addrspace(1)] poison
      @"a b\22" = constant [9 x i8] c"@x = {;!1"
      @0 = global ptr @tile
      @view = alias i32, ptr addrspace(3) @tile
      declare void @callee(i32) #0
      !7 = distinct !{!7, !8}`;
    const module = outline(text);
    assert.deepEqual([module.triple, module.dataLayout], ['amdgcn-amd-amdhsa', 'e-p3:32:32']);
    assert.deepEqual(
      [...module.globals].map(([name, { kind, addressSpace }]) => `${name} ${kind} ${addressSpace}`),
      ['tile variable 3', 'a b" variable 0', '0 variable 0', 'view alias 3', 'callee function 0'],
    );
    assert.deepEqual([...module.metadata.keys()], [7]);
    assert.equal(module.functions.get('callee')!.defined, false);
  });

  it("joins a function's own attributes with those of its groups", () => {
    const fn = functionOf(`
      define internal amdgpu_kernel void @f(ptr noalias %p) #1 "own"="1" optnone { ret void }
      attributes #0 = { "target-cpu"="fiji" }
      attributes #1 = { memory(argmem: read) "target-cpu"="gfx90a" }`);
    assert.equal(fn.callingConvention, 'amdgpu_kernel');
    assert.deepEqual(Object.fromEntries(fn.attributes), {
      own: '1',
      optnone: '',
      memory: 'argmem: read',
      'target-cpu': 'gfx90a',
    });
  });

  it('numbers slots by position, whatever numbers are written', () => {
    const text = `
      define void @f(ptr %5, ptr %named, i32, ...) {
        %9 = load ptr, ptr %5
        call void @g()
        tail call noundef i32 @h(i32 add (i32 1, i32 2))
        br label %20
      20:
        ret void
        %x = add i32 1, 2
        unreachable
      }`;
    assert.equal(listing(text), '0:argument named:argument 1:argument 3:load 4:call x:add');
    const blocks = ['0', '2', '5', '6', '20'].filter((slot) => functionOf(text).block(slot, true));
    assert.deepEqual(blocks, ['2', '5', '6']);
  });

  it('tells a quoted number from a slot', () => {
    const fn = functionOf('define void @f(ptr %"0") { "7": ret void }');
    assert.ok(fn.value('0', false) && fn.block('7', false));
    assert.equal(fn.value('0', true), undefined);
  });

  it('follows instructions over line breaks and along one line', () => {
    const text = `
      define void @f(ptr %p) personality ptr @gxx {
        switch i32 0, label %a [
          i32 1, label %b
        ]
      a: invoke { i32, i32 } @g()
          to label %b unwind label %pad
      pad:
        landingpad { ptr, i32 }
          cleanup
          catch ptr getelementptr inbounds (i8, ptr @t, i64 1)
        atomicrmw volatile add ptr %p, i32 1 monotonic
        callbr void asm "}", "!i"()
          to label %b [label %a]
      b: %q = getelementptr i8, ptr %p, i64 1 store i8 0, ptr %q ret void }`;
    assert.equal(listing(text), 'p:argument 1:invoke 2:landingpad 3:atomicrmw q:getelementptr');
  });

  it('knows which values are pointers, typed or opaque', () => {
    const fn = functionOf(`
      define void @f(<2 x i32> addrspace(1)* %typed, ptr addrspace(4) byref(i32) %opaque, <2 x ptr> %vector, %T %t) {
        %slot = alloca i32, align 4, addrspace(5)
        %element = getelementptr inbounds <2 x i32>, <2 x i32> addrspace(1)* %typed, i64 1
        %lanes = getelementptr i8, ptr addrspace(4) %opaque, <2 x i64> zeroinitializer
        %cast = addrspacecast ptr addrspace(5) %slot to ptr
        %inner = load volatile i8 addrspace(3)*, i8 addrspace(3)* addrspace(1)* null
        %chosen = select i1 true, ptr addrspace(4) %opaque, ptr addrspace(4) null
        %count = call i32 (i8*, ...) @printf(i8* null)
        %callback = call void (i32)* @lookup()
        %field = extractvalue { ptr } undef, 0
      }`);
    const pointers = fn.values().map((value) => [value.name.text, value.isPointer && value.addressSpace]);
    assert.deepEqual(Object.fromEntries(pointers), {
      ...{ typed: 1, opaque: 4, vector: false, t: undefined, slot: 5, element: 1, lanes: false },
      ...{ cast: 0, inner: 3, chosen: 4, count: false, callback: 0, field: undefined },
    });
  });

  it('keeps the functions after one that is not closed', () => {
    const module = outline('define void @open() {\n  %a = call i32 @g(\ndefine void @f(ptr %p) {\n  ret void\n}');
    assert.ok(module.functions.get('open')!.value('a', false));
    assert.ok(module.functions.get('f')!.value('p', false));
  });

  it('outlines any text, within its span', () => {
    const piece = fc.constantFrom(...'define|@f|%a|=|(|)|{|}|"|;|\n|/*|call|x:|#0|attributes|ptr|,|<|!1'.split('|'));
    const property = fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      const text = pieces.join(' ');
      const module = parseModule(`${text}\ndefine void @outside() {}`, { start: 0, end: text.length });
      assert.ok(!module.functions.has('outside'));
      for (const fn of module.functions.values()) {
        for (const value of fn.values()) assert.ok(value.name.end <= text.length && text.includes(value.text));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
