// RUN: mlir-opt %s --convert-spirv-to-llvm --split-input-file

// EXPECT: refuted
// WHY: With base = 0 four bits of 255 at offset 8 give 3840, but the lowering inserts all eight
// WHY: and gives 65280.
spirv.func @bit_field_insert(%base: i32) -> i32 "None" {
  %v = spirv.Constant 255 : i32
  %at = spirv.Constant 8 : i32
  %n = spirv.Constant 4 : i32
  %r = spirv.BitFieldInsert %base, %v, %at, %n : i32, i32, i32
  spirv.ReturnValue %r : i32
}

// -----

// EXPECT: refuted
// WHY: With base = 7 a field of no bits is 0, but the lowering shifts right by 32, which is
// WHY: poison.
spirv.func @extract_no_bits(%base: i32) -> i32 "None" {
  %at = spirv.Constant 8 : i32
  %n = spirv.Constant 0 : i32
  %r = spirv.BitFieldSExtract %base, %at, %n : i32, i32, i32
  spirv.ReturnValue %r : i32
}

// -----

// EXPECT: refuted
// WHY: With base = 7 all eight bits are 7, but the mask is made by a shift of 8, which is poison
// WHY: in i8.
spirv.func @extract_all_bits(%base: i8) -> i8 "None" {
  %at = spirv.Constant 0 : i32
  %n = spirv.Constant 8 : i32
  %r = spirv.BitFieldUExtract %base, %at, %n : i8, i32, i32
  spirv.ReturnValue %r : i8
}
