// RUN: mlir-opt %s --canonicalize --split-input-file

// EXPECT: refuted
// WHY: With v = [[1], [2]] the elements are 1, 1, 2, 2, but the merged broadcast gives 1, 2, 1,
// WHY: 2.
func.func @broadcast_then_shape_cast(%v: vector<2x1xi32>) -> vector<2x2x1xi32> {
  %b = vector.broadcast %v : vector<2x1xi32> to vector<2x2xi32>
  %r = vector.shape_cast %b : vector<2x2xi32> to vector<2x2x1xi32>
  return %r : vector<2x2x1xi32>
}

// -----

// EXPECT: refuted
// WHY: With x = -1000 the conversion overflows to NaN and the ordered comparison is false, but
// WHY: the integer comparison -1000 < 3 is true.
func.func @compare_converted_integer(%x: i32) -> i1 {
  %k = arith.constant 3.0 : f8E4M3FN
  %v = arith.sitofp %x : i32 to f8E4M3FN
  %r = arith.cmpf olt, %v, %k : f8E4M3FN
  return %r : i1
}

// -----

// EXPECT: refuted
// WHY: With a = [1, 2] and x = 9 member 0 is [1, 9], but the fold looks past the insert into it
// WHY: and returns [1, 2].
func.func @extract_past_nested_insert(%a: vector<2xi32>, %b: vector<2xi32>, %x: i32) -> vector<2xi32> {
  %c = spirv.CompositeConstruct %a, %b : (vector<2xi32>, vector<2xi32>) -> !spirv.array<2 x vector<2xi32>>
  %i = spirv.CompositeInsert %x, %c[0 : i32, 1 : i32] : i32 into !spirv.array<2 x vector<2xi32>>
  %r = spirv.CompositeExtract %i[0 : i32] : !spirv.array<2 x vector<2xi32>>
  return %r : vector<2xi32>
}

// -----

// EXPECT: refuted
// WHY: With x = 65536 the round trip through i16 gives 0, but both casts are dropped and 65536 is
// WHY: returned.
func.func @index_cast_round_trip(%x: index) -> index {
  %n = arith.index_cast %x : index to i16
  %r = arith.index_cast %n : i16 to index
  return %r : index
}

// -----

// EXPECT: refuted
// WHY: With x = 2^64 the round trip through index gives 0, but both casts are dropped and 2^64 is
// WHY: returned.
func.func @index_castui_round_trip(%x: i128) -> i128 {
  %n = arith.index_castui %x : i128 to index
  %r = arith.index_castui %n : index to i128
  return %r : i128
}

// -----

// EXPECT: refuted
// WHY: With a = 0 and b = 1 the difference wraps and is above 0, but the folded comparison of a
// WHY: with b is false.
func.func @compare_difference(%a: index, %b: index) -> i1 {
  %z = index.constant 0
  %d = index.sub %a, %b
  %r = index.cmp ugt(%d, %z)
  return %r : i1
}

// -----

// EXPECT: refuted
// WHY: With v = [5] the only element is masked off and the sum is 0, but the fold returns 5.
func.func @masked_single_element(%v: vector<1xi32>) -> i32 {
  %m = arith.constant dense<false> : vector<1xi1>
  %r = vector.mask %m { vector.reduction <add>, %v : vector<1xi32> into i32 } : vector<1xi1> -> i32
  return %r : i32
}

// -----

// EXPECT: refuted
// WHY: With v all 1, acc all 10 and the mask [[1, 0, 1]] the result is [11, 10, 11], but the
// WHY: select takes the masked-off element and gives [11, 1, 11].
func.func @masked_unit_dimension(%v: vector<1x3xi32>, %acc: vector<3xi32>, %m: vector<1x3xi1>) -> vector<3xi32> {
  %r = vector.mask %m { vector.multi_reduction <add>, %v, %acc [0] : vector<1x3xi32> to vector<3xi32> } : vector<1x3xi1> -> vector<3xi32>
  return %r : vector<3xi32>
}

// -----

// EXPECT: refuted
// WHY: With x = -1 the products -16 and -128 fit, but the merged factor wraps to -128 and -1 *
// WHY: -128 under nsw is poison.
func.func @merged_factors(%x: i8) -> i8 {
  %a = arith.constant 16 : i8
  %b = arith.constant 8 : i8
  %t = arith.muli %x, %a overflow<nsw> : i8
  %r = arith.muli %t, %b overflow<nsw> : i8
  return %r : i8
}

// -----

// EXPECT: refuted
// WHY: With x = 0 the outer branch skips the poison inner condition and gives 0, but the merged
// WHY: branch is on the andi of both, which is poison, so it is UB.
func.func @nested_ifs(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %ten = arith.constant 10 : i32
  %less = arith.subi %x, %one overflow<nuw> : i32
  %outer = arith.cmpi ne, %x, %zero : i32
  %inner = arith.cmpi ult, %less, %ten : i32
  %r = scf.if %outer -> i32 {
    %t = scf.if %inner -> i32 {
      %q = arith.addi %x, %x : i32
      scf.yield %q : i32
    } else {
      scf.yield %zero : i32
    }
    scf.yield %t : i32
  } else {
    scf.yield %zero : i32
  }
  return %r : i32
}

// -----

// EXPECT: refuted
// WHY: The op rounds down, so -1 divided by 2 is -1, but the folder gives 0.
func.func @small_negative_quotient() -> index {
  %n = arith.constant -1 : index
  %d = arith.constant 2 : index
  %r = shape.div %n, %d : index, index -> index
  return %r : index
}

// -----

// EXPECT: refuted
// WHY: With x = 2^60 + 2^36 + 1 the two roundings give 2^60, but the single conversion gives 2^60
// WHY: + 2^37.
func.func @double_rounding(%x: i64) -> f32 {
  %w = arith.sitofp %x : i64 to f64
  %r = arith.truncf %w : f64 to f32
  return %r : f32
}

// -----

// EXPECT: refuted
// WHY: With a = [1, 2] and b = [3, 4] the slice is [1, 3], but the second insert is taken for
// WHY: disjoint and a is returned.
func.func @overlapping_insert(%a: vector<2xf32>, %b: vector<2xf32>, %d: vector<8xf32>) -> vector<2xf32> {
  %p = vector.insert_strided_slice %a, %d {offsets = [0], strides = [1]} : vector<2xf32> into vector<8xf32>
  %q = vector.insert_strided_slice %b, %p {offsets = [1], strides = [1]} : vector<2xf32> into vector<8xf32>
  %r = vector.extract_strided_slice %q {offsets = [0], sizes = [2], strides = [1]} : vector<8xf32> to vector<2xf32>
  return %r : vector<2xf32>
}

// -----

// EXPECT: refuted
// WHY: With n = -2^63 the mask is all false, but the new bound n - 2 wraps to a large number and
// WHY: the slice is all true.
func.func @sliced_mask(%n: index) -> vector<4xi1> {
  %m = vector.create_mask %n : vector<8xi1>
  %r = vector.extract_strided_slice %m {offsets = [2], sizes = [4], strides = [1]} : vector<8xi1> to vector<4xi1>
  return %r : vector<4xi1>
}

// -----

// EXPECT: refuted
// WHY: With x = -1 the result is -1, but the shift becomes unsigned and gives 255, whose
// WHY: truncation under nsw is poison.
func.func @truncated_shift(%x: i32) -> i8 {
  %n = arith.constant 24 : i32
  %s = arith.shrsi %x, %n : i32
  %r = arith.trunci %s overflow<nsw> : i32 to i8
  return %r : i8
}

// -----

// EXPECT: refuted
// WHY: With go = true, x = 3 and y = 1 the body adds 6 and 6 and gives 12, but afterwards one
// WHY: copy is the else value and it gives 7.
func.func @value_passed_twice(%go: i1, %x: i32, %y: i32) -> i32 {
  %stop = arith.constant false
  %zero = arith.constant 0 : i32
  %r:3 = scf.while (%c = %go, %sum = %zero) : (i1, i32) -> (i32, i32, i32) {
    %v = scf.if %c -> i32 {
      %twice = arith.addi %x, %x : i32
      scf.yield %twice : i32
    } else {
      scf.yield %y : i32
    }
    scf.condition(%c) %sum, %v, %v : i32, i32, i32
  } do {
  ^bb0(%s: i32, %p: i32, %q: i32):
    %both = arith.addi %p, %q : i32
    scf.yield %stop, %both : i1, i32
  }
  return %r#0 : i32
}

// -----

// EXPECT: refuted
// WHY: mlir-opt 22.1.8 miscompiles this.
func.func @ceildivs_of_minimum() -> index {
  %n = index.constant -9223372036854775808
  %d = index.constant 4
  %r = index.ceildivs %n, %d
  return %r : index
}

// -----

// EXPECT: refuted
// WHY: With x = 7 the sum is 7, but the fold gives 0.
func.func @add_zero_with_carry(%x: i32) -> i32 {
  %zero = spirv.Constant 0 : i32
  %both = spirv.IAddCarry %x, %zero : !spirv.struct<(i32, i32)>
  %sum = spirv.CompositeExtract %both[0 : i32] : !spirv.struct<(i32, i32)>
  return %sum : i32
}

// -----

// EXPECT: refuted
// WHY: With x = -100 both sums fit, but the merged constant wraps to -56, and -100 - 56 under nsw
// WHY: is poison.
func.func @merged_addends(%x: i8) -> i8 {
  %k = arith.constant 100 : i8
  %t = arith.addi %x, %k overflow<nsw> : i8
  %r = arith.addi %t, %k overflow<nsw> : i8
  return %r : i8
}

// -----

// EXPECT: refuted
// WHY: The loop runs four times and gives x + 4, but it is removed.
func.func @wide_range_of_trips(%x: i32) -> i32 {
  %lo = arith.constant -100 : i8
  %hi = arith.constant 50 : i8
  %by = arith.constant 40 : i8
  %one = arith.constant 1 : i32
  %r = scf.for %i = %lo to %hi step %by iter_args(%sum = %x) -> i32 : i8 {
    %next = arith.addi %sum, %one : i32
    scf.yield %next : i32
  }
  return %r : i32
}

// -----

// EXPECT: refuted
// WHY: At vscale 2 the last two elements are false, but the fold makes all true.
func.func @scalable_step() -> vector<[2]xi1> {
  %two = arith.constant dense<2> : vector<[2]xindex>
  %step = vector.step : vector<[2]xindex>
  %r = arith.cmpi ult, %step, %two : vector<[2]xindex>
  return %r : vector<[2]xi1>
}

// -----

// EXPECT: refuted
// WHY: At vscale 2 the last two elements are padding, but they are now said to be in bounds.
func.func @scalable_read(%t: tensor<2xi32>, %pad: i32) -> vector<[2]xi32> {
  %zero = arith.constant 0 : index
  %r = vector.transfer_read %t[%zero], %pad : tensor<2xi32>, vector<[2]xi32>
  return %r : vector<[2]xi32>
}

// -----

// EXPECT: refuted
// WHY: At vscale 2 the bound is -2 and the mask is all false, but the fold makes it all true.
func.func @multiple_of_vscale() -> vector<[2]xi1> {
  %k = arith.constant 9223372036854775807 : index
  %vscale = vector.vscale
  %bound = arith.muli %vscale, %k : index
  %r = vector.create_mask %bound : vector<[2]xi1>
  return %r : vector<[2]xi1>
}

// -----

// EXPECT: refuted
// WHY: With v = [0, 0] and acc = [1, 1] the sums are [1, 1], but the fold returns v.
func.func @reduction_over_no_axis(%v: vector<2xi32>, %acc: vector<2xi32>) -> vector<2xi32> {
  %r = vector.multi_reduction <add>, %v, %acc [] : vector<2xi32> to vector<2xi32>
  return %r : vector<2xi32>
}
