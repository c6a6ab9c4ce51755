# A right solution. It searches one level of squares at a time.
ends = STDIN.readlines.drop(1).to_h { |row| row.split.map(&:to_i) }
levels = Enumerator.produce([1]) do |level|
  level.flat_map { |at| (at + 1..[at + 6, 100].min).map { |to| ends.fetch(to, to) } }.uniq
end
puts(levels.find_index { |level| level.include?(100) })
