# Times an installed Algorithm::AM. The arguments and the output are described in peers.py.
use strict;
use warnings;
use Algorithm::AM;
use Path::Tiny;
use POSIX ();
use Time::HiRes 'time';

my ($file, $row_file, $cores, $seconds) = @ARGV;
my $data = dataset_from_file(path => $file, format => 'commas');
my @rows = path($row_file)->lines({chomp => 1});
my $model = Algorithm::AM->new(training_set => $data);
my ($end, $printing) = (time + $seconds, 1);
$| = 1;

do {
    my $start = time;
    for my $core (0 .. $cores - 1) {
        next if fork;
        for my $place (grep { $_ % $cores == $core } 0 .. $#rows) {
            # It dies on an item with no exemplar left, which then stays out of the sample.
            my $scores = eval { $model->classify($data->get_item($rows[$place]))->scores } or next;
            print join(' ', $rows[$place], map { "$_=$scores->{$_}" } keys %$scores) . "\n" if $printing;
        }
        POSIX::_exit(0);
    }
    while (wait > 0) { exit 1 if $? }
    print 'pass ', time - $start, "\n";
    $printing = 0;
} while (time < $end);
