/** How the worker is doing. The card shows it. */
interface Health {
  state: 'starting' | 'building' | 'ready' | 'down';
  trouble?: Wire.Text;
  since?: number;
  python?: Wire.Python;
}
