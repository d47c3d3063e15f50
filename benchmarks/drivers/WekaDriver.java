import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import weka.classifiers.lazy.AnalogicalModeling;
import weka.core.Instances;

/** Times an installed Weka plugin. The arguments and the output are described in peers.py. */
public class WekaDriver {
    public static void main(String[] args) throws Exception {
        var data = new Instances(Files.newBufferedReader(Path.of(args[0])));
        data.setClassIndex(data.numAttributes() - 1);
        List<String> rows = Files.readAllLines(Path.of(args[1]));
        int cores = Integer.parseInt(args[2]);
        long end = System.nanoTime() + (long) (Double.parseDouble(args[3]) * 1e9);

        var next = new AtomicInteger();
        var workers = new ArrayList<Callable<Void>>();
        var printing = new boolean[] {true};
        for (int core = 0; core < cores; core++) {
            var model = new AnalogicalModeling();
            model.setIgnoreUnknowns(true);
            model.buildClassifier(data);
            workers.add(() -> {
                for (int place; (place = next.getAndIncrement()) < rows.size(); ) {
                    model.distributionForInstance(data.get(Integer.parseInt(rows.get(place))));
                    if (printing[0]) {
                        System.out.println(rows.get(place) + " " + model.getResults().getClassPointers());
                    }
                }
                return null;
            });
        }
        var pool = Executors.newFixedThreadPool(cores, task -> {
            var thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
        });
        do {
            next.set(0);
            long start = System.nanoTime();
            for (var finished : pool.invokeAll(workers)) finished.get();
            System.out.println("pass " + (System.nanoTime() - start) / 1e9);
            printing[0] = false;
        } while (System.nanoTime() < end);
        System.exit(0);
    }
}
