// Plays `suggest` against random players in an export, for suggest.py, and prints the counts.
const [url, players, games, playouts, first] = process.argv
  .slice(2)
  .map((text) => (isNaN(text) ? text : +text));
const rules = await (await import(url)).load();

let luck = first;
const below = (bound) => (luck = (luck * 48271) % 2147483647) % bound;
const cpu = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;

const times = [];
let wins = 0;
for (let seed = first; seed < first + games; seed++) {
  const game = rules.newGame({ players, seed });
  const hero = game.seats[seed % players];
  while (!game.over) {
    const [seat] = game.toMove;
    const moves = game.legalMoves(seat);
    if (seat !== hero || moves.length === 1) {
      game.play(moves[below(moves.length)]);
      continue;
    }
    const start = cpu();
    const move = game.suggest(seat, playouts ? { playouts } : {});
    times.push(cpu() - start);
    game.play(move);
  }
  wins += game.winners.includes(hero);
}
console.log(JSON.stringify({ wins, times }));
