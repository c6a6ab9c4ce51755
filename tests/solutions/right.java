// A right solution that is awkward to run. It is in a package, its class is not named after its
// file, a comment mentions another class, and its deep recursion needs a large stack.
package week.one;

import java.util.Scanner;

/* Not: public class Main { */
public class 뱀과_사다리 {
    static int deep(int n, int answer) {
        return n == 0 ? answer : deep(n - 1, answer) + 0 * n;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int[] ends = new int[101], left = new int[101];
        for (int k = in.nextInt() + in.nextInt(); k > 0; k--) ends[in.nextInt()] = in.nextInt();
        for (int pass = 0; pass < 100; pass++)
            for (int at = 99; at > 0; at--) {
                int best = 99;
                for (int s = at + 1; s <= Math.min(at + 6, 100); s++)
                    best = Math.min(best, left[ends[s] > 0 ? ends[s] : s]);
                left[at] = best + 1;
            }
        System.out.println(deep(200000, left[1]));
    }
}
