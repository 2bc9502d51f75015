// Prints the primes below 30, and then how many there are.
class Primes {
    public static void main(String[] args) {
        System.out.println(new Sieve().run(30));
    }
}

class Sieve {
    int[] crossed;

    public int run(int limit) {
        int number;
        int count;
        crossed = new int[limit];
        number = 2;
        count = 0;
        while (number < limit) {
            if (crossed[number] < 1) {
                System.out.println(number);
                count = count + this.cross(number * number, number);
            } else {
            }
            number = number + 1;
        }
        return count;
    }

    public int cross(int multiple, int step) {
        while (multiple < crossed.length) {
            crossed[multiple] = 1;
            multiple = multiple + step;
        }
        return 1;
    }
}
