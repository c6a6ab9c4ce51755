// A right solution. It searches one level of squares at a time.
using System;
using System.Linq;

class Game {
    static void Main() {
        var rows = Console.In.ReadToEnd().Trim().Split('\n').Skip(1).Select(row => row.Split(' '));
        var end = rows.ToDictionary(row => int.Parse(row[0]), row => int.Parse(row[1]));
        int rolls = 0;
        for (int[] level = { 1 }; !level.Contains(100); rolls++)
            level = level.SelectMany(at => Enumerable.Range(at + 1, 6)).Where(at => at <= 100)
                .Select(at => end.ContainsKey(at) ? end[at] : at).Distinct().ToArray();
        Console.WriteLine(rolls);
    }
}
