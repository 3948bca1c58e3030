-- Tangled from the chapter operators; edit that.
-- The running sums of the squares along each row.
def square (x: f32) : f32 = x * x

entry main [n] (a: [n][64]f32) : [n][64]f32 =
  map (\row -> scan (+) 0 (map square row)) a
