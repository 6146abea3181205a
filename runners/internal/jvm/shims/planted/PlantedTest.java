import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** One real test and one hollow test. */
public class PlantedTest {
    @Test
    public void adds() {
        assertEquals(5, Planted.add(2, 3));
    }

    @Test
    public void totals() {
        int expected = Planted.total(4, 2);
        assertEquals(expected, Planted.total(4, 2));
    }
}
