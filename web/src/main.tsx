import { type JSX, render } from "preact";
import { useState } from "preact/hooks";
import { CheckView } from "./check/CheckView";
import { restoreFiles } from "./check/log";
import { DieView } from "./die/DieView";
import { Examples } from "./parts/Examples";
import { keepFocusNearby } from "./parts/focus";
import { Header } from "./parts/Header";
import { Notices } from "./parts/Notices";
import { Reference } from "./parts/Reference";
import { Toasts } from "./parts/Toasts";
import { ProgramView } from "./program/ProgramView";
import { followAddress, state } from "./state/state";
import { migrate } from "./state/version-1";
import "./style/theme.css";
import "./style/layout.css";
import "./style/controls.css";
import "./style/editor.css";
import "./style/results.css";
import "./style/dice.css";
import "./style/strategy.css";
import "./style/check.css";

function App(): JSX.Element {
  const [isReferenceOpen, setReferenceOpen] = useState(false);
  return (
    <>
      <Header
        isReferenceOpen={isReferenceOpen}
        toggleReference={() => setReferenceOpen(!isReferenceOpen)}
      />
      {isReferenceOpen && <Reference close={() => setReferenceOpen(false)} />}
      <main>
        <Notices />
        <View />
        <Examples />
      </main>
      <footer>
        Astragal works in your browser. Nothing that you type or drop here is sent anywhere.
      </footer>
      <Toasts />
    </>
  );
}

/** Each view gives two sections: what goes in, and what comes out. */
function View(): JSX.Element {
  const { view } = state.value;
  if (view === "die") return <DieView />;
  if (view === "check") return <CheckView />;
  return <ProgramView />;
}

migrate();
void restoreFiles();
followAddress();
keepFocusNearby();
render(<App />, document.body);
