import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button.tsx';

interface StepperProps {
  /** What a step is: "month". */
  unit: string;
  onStep(by: 1 | -1): void;
  /** Keeps the buttons still as the title changes. */
  width: number;
  children: ReactNode;
}

/** A period's title, between buttons for the one before and the one after. */
export function Stepper({ unit, onStep, width, children }: StepperProps): ReactNode {
  return (
    <div className="row">
      <Button icon={ChevronLeft} label={`Previous ${unit}`} variant="quiet" onPress={() => onStep(-1)} />
      <h2 className="numeric" aria-live="polite" style={{ minWidth: width, textAlign: 'center' }}>
        {children}
      </h2>
      <Button icon={ChevronRight} label={`Next ${unit}`} variant="quiet" onPress={() => onStep(1)} />
    </div>
  );
}
