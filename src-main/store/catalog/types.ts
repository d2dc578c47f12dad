import type { CatalogFunctions, CatalogViews } from './generated.ts';
import type { ResultRefinements, RowRefinements, ViewRefinements } from './refinements.ts';

/** Made by `json()`. The driver would send a plain array as an SQL array, and a plain string unquoted. */
export type JsonText = string & { readonly isJson: true };

export type FunctionName = keyof CatalogFunctions;
export type Arguments<Name extends FunctionName> = CatalogFunctions[Name]['args'];

type Returned<Part extends 'result' | 'row'> = {
  [Name in FunctionName as Part extends keyof CatalogFunctions[Name]
    ? Name
    : never]: CatalogFunctions[Name][Part & keyof CatalogFunctions[Name]];
};

export type CatalogResults = Returned<'result'>;
export type CatalogRows = Returned<'row'>;

type Refined<Known, Stated> = { [Key in keyof Known]: Key extends keyof Stated ? Stated[Key] : Known[Key] };

type RefinedRows<Known, Stated> = {
  [Name in keyof Known]: Name extends keyof Stated ? Refined<Known[Name], Stated[Name]> : Known[Name];
};

/** The row of each view that a login may read. */
export type Views = RefinedRows<CatalogViews, ViewRefinements>;
/** The row of each function that returns rows. */
export type Rows = RefinedRows<CatalogRows, RowRefinements>;
/** The value of each other function. */
export type Results = Refined<CatalogResults, ResultRefinements>;

type Within<Known, Stated> = { [Key in keyof Stated]: Key extends keyof Known ? Known[Key] : NotInCatalog };

interface NotInCatalog {
  notInCatalog: never;
}

/** Compiles only if the catalog has every stated name, with a type that the stated one narrows. */
export type Narrowing<Known, Stated extends Within<Known, Stated>> = Stated;

/** The same, for each column of each stated row. */
export type NarrowingRows<
  Known,
  Stated extends {
    [Name in keyof Stated]: Name extends keyof Known ? Within<Known[Name], Stated[Name]> : NotInCatalog;
  },
> = Stated;

export type NotNull<Row, Column extends keyof Row> = { [Key in Column]: NonNullable<Row[Key]> };
